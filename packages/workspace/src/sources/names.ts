/** What `ws.yaml` takes as a source's name, and as its prefix. */
export const SOURCE_NAME = /^\w[\w.-]*$/;
export const SOURCE_PREFIX = /^[a-z0-9][a-z0-9-]*$/;
