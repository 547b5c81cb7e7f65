import type { NoteFields } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { didYouMean, finding, show } from "@ws/repo";
import { defineField, keyOf, type FieldCheck } from "../../note/fields.js";
import { COMMAND, NOTE_FIELDS } from "../common-fields.js";

export const HOOK_FIELDS = [
  ...NOTE_FIELDS,
  defineField(
    "event",
    "text",
    "When it runs, by Claude Code's event name. An event that only one harness has goes by that harness's name.",
  ),
  defineField("matcher", "text", "Claude Code's tool names joined by `|`; on other events, what that event matches."),
  COMMAND,
  defineField("timeout", "seconds", "How long it may run, in seconds."),
  defineField(
    "protocol",
    "text",
    "`claude`: the script gets Claude Code's input and answers in its terms, in every harness. `native`: it gets each harness's own. Default: `claude`, unless the note is for one target.",
  ),
  defineField("async", "flag", "It runs in the background, and nothing waits for its answer."),
];

export function settleHook({ fields, stem, targets, report }: FieldCheck): NoteFields {
  const key = keyOf("event", stem);
  const protocol = fields.protocol?.toLowerCase();
  if (protocol !== undefined && protocol !== "claude" && protocol !== "native")
    report(finding("wrong-shape.protocol", { protocolKey: keyOf("protocol", stem), protocol: show(protocol) }), [
      keyOf("protocol", stem),
    ]);
  if (fields.event === undefined) {
    report(finding("missing-field.event", { key }), []);
    return fields;
  }
  const hooks = allTargets(targets).flatMap(({ kinds }) => kinds.hook ?? []);
  const events = [
    ...hooks.flatMap((hook) => Object.keys(hook.events)),
    ...hooks.flatMap((hook) => Object.entries(hook.otherEvents ?? {}).flatMap(([name, same]) => (same ? [] : name))),
  ];
  const typed = fields.event;
  const event =
    events.find((name) => name === typed) ?? events.find((name) => name.toLowerCase() === typed.toLowerCase());
  const canonical = hooks.flatMap((hook) => Object.entries(hook.events)).find(([, native]) => native === typed)?.[0];
  if (!event) report(finding("unknown-event", { typed, canonical, hint: didYouMean(typed, events) }), [key]);
  return { ...fields, event, ...(protocol && { protocol }) };
}
