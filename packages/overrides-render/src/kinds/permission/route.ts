import type { Decision, NativeRule } from "@ws/harnesses";
import { RUNNER_FOLDER, type RuleData } from "@ws/hook-runner";
import { hashPart, textFile, type FileOutput } from "@ws/outputs";
import { formatJson, getAt, listOf, sameData, unique } from "@ws/repo";
import type { Note } from "../../note/types.js";
import { isDelivered, type Rendering } from "../../render/rendering.js";
import { findingsOfAll } from "../../route/findings.js";
import {
  chooseFile,
  joinRouted,
  origin,
  type RenderedNote,
  type RouteContext,
  type Routed,
} from "../../route/routing.js";
import { dataName } from "../hook/runner.js";
import { ruleFileOf, type RenderedRule } from "./render.js";

type Entry = NonNullable<NativeRule["entries"]>[number];

/** An entry that the settings have already stays the person's, so that removing the note leaves it. */
function isWritable({ records, project }: RouteContext, file: string, { type, at, value }: Entry): boolean {
  const { fields } = project.parse(file, project.tree.read(file) ?? Buffer.from("{}"));
  const isOwn = records.parts.some(
    (record) =>
      record.file === file &&
      sameData(record.at, at) &&
      (type === "key" || record.hash === hashPart({ type, at, value })),
  );
  const isThere = type === "item" ? listOf(getAt(fields, at)).includes(value) : getAt(fields, at) !== undefined;
  // One word in the place of a map, as in `"permission": "allow"`, leaves no room. The guard holds there all the same.
  const hasRoom = type === "item" || at.every((_, end) => typeof getAt(fields, at.slice(0, end)) !== "string");
  return isOwn || (!isThere && hasRoom);
}

function nativeOutputs(context: RouteContext, rendering: Rendering): Partial<Routed> {
  const { note, target, rules = [] } = rendering;
  const { settings = [], listsFiles } = target.kinds.permission ?? {};
  const [from, ruleFile] = [origin(note, [target]), ruleFileOf(rendering)];
  const listed =
    ruleFile && listsFiles
      ? [...listsFiles.besides, ruleFile.path].map((value): Entry => ({ type: "item", at: listsFiles.at, value }))
      : [];
  const file = chooseFile(context.project.tree, settings);
  const entries = [...rules.flatMap(({ native }) => native?.entries ?? []), ...listed];
  return {
    files: ruleFile ? [textFile(ruleFile.path, ruleFile.text, from)] : [],
    parts: entries.filter((entry) => isWritable(context, file, entry)).map((entry) => ({ file, ...entry, ...from })),
  };
}

/** What the guard needs of one note. It is the same for every harness, but for who asks by itself. */
function guardData(note: Note, guarded: readonly Rendering[]): FileOutput {
  const textsOf = (rules: readonly RenderedRule[], decision: Decision): string[] | undefined => {
    const texts = unique(rules.flatMap(({ rule }) => (rule.decision === decision ? rule.text : [])));
    return texts.length > 0 ? texts : undefined;
  };
  const all = guarded.flatMap(({ rules = [] }) => rules.filter(({ isGuarded }) => isGuarded));
  const askedBy = guarded.flatMap(({ target, rules = [] }) => {
    const texts = textsOf(
      rules.filter(({ native }) => native),
      "ask",
    );
    return texts ? [[target.id, texts] as const] : [];
  });
  const from = origin(
    note,
    guarded.map(({ target }) => target),
  );
  const data: RuleData = {
    targets: from.targets,
    deny: textsOf(all, "deny"),
    ask: textsOf(all, "ask"),
    askedBy: askedBy.length > 0 ? Object.fromEntries(askedBy) : undefined,
  };
  return textFile(`${RUNNER_FOLDER}/permissions/${dataName(note)}.json`, formatJson(data), from);
}

/** Each harness's own entries and files, the guard's data, and the renderings that need the guard. */
export function routePermissions(
  notes: readonly RenderedNote[],
  context: RouteContext,
): Routed & { guarded: Rendering[] } {
  const needsGuard = (rendering: Rendering): boolean => rendering.rules?.some(({ isGuarded }) => isGuarded) === true;
  const routed = notes.flatMap(({ note, renderings }) => {
    const guarded = renderings.filter(needsGuard);
    return [
      ...renderings.filter(isDelivered).map((rendering) => nativeOutputs(context, rendering)),
      { files: guarded.length > 0 ? [guardData(note, guarded)] : [], diagnostics: findingsOfAll(renderings) },
    ];
  });
  return { ...joinRouted(routed), guarded: notes.flatMap(({ renderings }) => renderings.filter(needsGuard)) };
}
