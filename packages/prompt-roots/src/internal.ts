export { sealFile } from "./baseline/seal.js";
export { hadRecords } from "./review.js";
