import { graphqlEndpoint } from "vitrine/graphql";
import listener from "../vitrine/server.mjs";

export default (setting) => listener(setting, { endpoints: [graphqlEndpoint()] });
