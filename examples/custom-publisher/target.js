import { defineTarget } from "@ws/overrides-render";
import * as z from "zod";

/** An imaginary in-house chat bot. Its keys are all that a note may set for it. */
export const helpdesk = defineTarget({
  id: "helpdesk",
  kinds: {
    skill: {
      path: "playbooks/{name}.md",
      format: "markdown",
      // The bot has its own names for two canonical fields, and no use for a third.
      fields: { name: "id", description: "summary" },
      omitFields: ["license"],
      required: ["id", "summary"],
      keys: {
        id: z.string(),
        summary: z.string().max(200),
        channel: z.enum(["support", "engineering"]),
      },
    },
  },
});
