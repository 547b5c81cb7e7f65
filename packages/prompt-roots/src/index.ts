export { parseRegions, type ParsedRegions, type Region } from "./regions.js";
