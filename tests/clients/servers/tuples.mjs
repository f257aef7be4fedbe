// An SDK 1.x server whose draft-07 schemas need a real conversion. serve.mjs lists the flags.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { serve, structured } from "./serve.mjs";

/** @typedef {{name: string, children: Tree[]}} Tree */

const pair = z.tuple([z.string(), z.number()]);
const row = z.tuple([z.string(), z.boolean()]).rest(z.number());
/** @type {z.ZodType<Tree>} */
const tree = z.lazy(() => z.object({ name: z.string(), children: z.array(tree) }));

/** @type {(depth: number) => Tree} */
const grow = (depth) => ({ name: `level ${depth}`, children: depth > 0 ? [grow(depth - 1)] : [] });

await serve(() => {
  const server = new McpServer({ name: "tuples", version: "1.0.0" });
  server.registerTool(
    "pair",
    { description: "Returns a mixed tuple.", inputSchema: { pair }, outputSchema: { pair } },
    structured,
  );
  server.registerTool(
    "row",
    { description: "Returns a tuple with a typed tail.", inputSchema: { row }, outputSchema: { row } },
    structured,
  );
  server.registerTool(
    "tree",
    { description: "Returns a tree.", inputSchema: { depth: z.int().min(0).max(8) }, outputSchema: { tree } },
    ({ depth }) => structured({ tree: grow(depth) }),
  );
  return server;
});
