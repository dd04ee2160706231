import vitrine from "../vitrine/contestant.mjs";

export default { ...vitrine, page: "page.js", packages: undefined, runPath: undefined };
