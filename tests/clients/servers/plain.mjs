// An SDK 1.x server whose draft-07 schemas mean the same in 2020-12. serve.mjs lists the flags.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { serve, structured } from "./serve.mjs";

await serve(() => {
  const server = new McpServer({ name: "plain", version: "1.0.0" });
  server.registerTool(
    "add",
    {
      description: "Adds two numbers.",
      inputSchema: { a: z.number(), b: z.number() },
      outputSchema: { sum: z.number() },
      annotations: { readOnlyHint: true },
    },
    ({ a, b }) => structured({ sum: a + b }),
  );
  server.registerTool("echo", { description: "Repeats a text.", inputSchema: { text: z.string() } }, ({ text }) => ({
    content: [{ type: "text", text }],
  }));
  return server;
});
