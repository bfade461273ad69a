// The time and tokens of some calls, as columns of a table.

import { quiet } from "./dom.js";
import { count, millis } from "./format.js";

export const spentHeads = ["#Time", "#Tokens written", "#Tokens read"];

/** @param {import("./types").Spent} spent */
export const spentCells = spent => [millis(spent.ms), count(spent.tokens_written), count(spent.tokens_read)];

export const spentNote = () => quiet("Ranked by time and tokens together, with 5 seconds as 1,000 tokens. Tokens are estimated from sizes: written are the calls' arguments, and read their replies.");
