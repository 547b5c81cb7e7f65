import { RenderError, finding } from "@ws/repo";
import type { FetchFaults } from "../engine/fetch.js";

export const TEMPLATE_FAULTS: FetchFaults = {
  "not-found": (path) => new RenderError(finding("template-not-found.path", { path })),
  "fetch-failed": (reason) => new RenderError(finding("template-fetch-failed", { reason })),
  invalid: (reason) => new RenderError(finding("template-invalid.fetched", { reason })),
  unsafe: (problems) => new RenderError(finding("template-unsafe", { problems })),
  "too-large": (limit) => new RenderError(finding("template-too-large", { limit })),
};
