// The server's tools. The migration guide's recipe changes nothing here.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

export function buildServer() {
  const server = new McpServer({ name: "words", version: "1.0.0" });
  server.registerTool(
    "longest_word",
    {
      description: "Finds the longest word of a text, and its length.",
      inputSchema: { text: z.string() },
      outputSchema: { longest: z.tuple([z.string(), z.number()]) },
    },
    ({ text }) => {
      const word = text.split(/\s+/).reduce((best, next) => (next.length > best.length ? next : best));
      const structuredContent = { longest: [word, word.length] };
      return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
    },
  );
  return server;
}
