// eslint-disable-next-line @typescript-eslint/no-require-imports -- most starts of the status hook never need it
export const yamlLibrary = (): unknown => require("yaml");
