import { overGraphql } from "vitrine/graphql";
import { mount } from "../../apps/react.jsx";

mount(document.getElementById("root"), { provider: overGraphql("/runtime") });
