import { mount } from "./app.jsx";

mount({});
