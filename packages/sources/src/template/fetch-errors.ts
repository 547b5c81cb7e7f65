import { RenderError } from "@ws/repo";
import type { FetchFaults } from "../engine/fetch.js";

export const TEMPLATE_FAULTS: FetchFaults = {
  "not-found": (path) =>
    new RenderError(
      "template-not-found",
      `There is no template at ${path}. A template is a folder, a git URL, a zip or a saved name.`,
    ),
  "fetch-failed": (reason) => new RenderError("template-fetch-failed", `${reason}`),
  invalid: (reason) => new RenderError("template-invalid", `${reason}`),
  unsafe: (problems) =>
    new RenderError("template-unsafe", `The template was refused, and nothing was written: ${problems}.`),
  "too-large": (limit) =>
    new RenderError(
      "template-too-large",
      `The template is past the limit of ${limit}. Put what people need in a workspace/ folder; only that is delivered.`,
    ),
};
