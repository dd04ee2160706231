/** Where 0.1.0 kept the default store. Development servers serve this path, so a store that is found there is moved. */
export const LEGACY_PATH = ".vitrine/threads.db";
