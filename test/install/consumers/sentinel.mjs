import assert from "node:assert/strict";

export default async function use(load) {
  const { SentinelError, isOverrideWorkspace, writeSentinel } = await load("@ws/sentinel");
  writeSentinel(".", { override: "true" });
  assert(isOverrideWorkspace("."));
  assert.throws(() => writeSentinel(".", { override: "a\nb" }), SentinelError);
}
