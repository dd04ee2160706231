// The page needs no build. Vite only serves it, on one origin with the playground's runtime.
export default { server: { proxy: { "/api": "http://127.0.0.1:3000" } } };
