import type { NextConfig } from "next";

// The settings of a new `create-next-app` project. Vitrine needs none of its own.
export default {
  cacheComponents: true,
  partialPrefetching: true,
  turbopack: { rules: { "*.css": { loaders: ["@tailwindcss/turbopack"], as: "*.css" } } },
} satisfies NextConfig;
