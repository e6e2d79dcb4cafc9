export { moved } from "../shared/claude-dir.js";
