module.exports = {
  preset: "@react-native/jest-preset",
  setupFilesAfterEnv: ["./device.js"],
  // Jest runs CommonJS, so each ES module has to be compiled.
  transform: { "\\.(m?js|tsx?)$": ["babel-jest", { plugins: ["@babel/plugin-transform-dynamic-import"] }] },
  transformIgnorePatterns: ["/node_modules/(@babel|react|react-test-renderer|scheduler|zod)/"],
  testTimeout: 120_000,
};
