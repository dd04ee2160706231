// `useChat` with its documented opt-in for fast streams.
import { mount } from "../vercel/app.jsx";

mount({ experimental_throttle: 50 });
