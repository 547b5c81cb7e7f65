export { sealFile } from "./baseline/seal.js";
