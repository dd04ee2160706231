import { icon } from "../view/icon.tsx";

export const ICONS = {
  alert: icon("M12 8v4.5M12 16h.01M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0Z"),
  chat: icon(
    "M20.5 11.5c0 4.4-3.8 8-8.5 8-1.2 0-2.4-.2-3.4-.7L4 20l1.1-3.8a7.7 7.7 0 0 1-1.6-4.7c0-4.4 3.8-8 8.5-8s8.5 3.6 8.5 8Z",
  ),
  check: icon("m5 12.5 4.5 4.5L19 7.5"),
  chevron: icon("m9.5 6 6 6-6 6"),
  close: icon("m6 6 12 12M18 6 6 18"),
  copy: icon(
    "M9 11a2 2 0 0 1 2-2h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2Zm6-5a2 2 0 0 0-2-2H6a2 2 0 0 0-2 2v7a2 2 0 0 0 2 2",
  ),
  down: icon("M12 5v14m-6-6 6 6 6-6"),
  pause: icon("M10 9v6m4-6v6M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0Z"),
  pencil: icon("m13.5 6.5 4 4M4 20l1-4.5L16 4.5a1.5 1.5 0 0 1 2 0L19.5 6a1.5 1.5 0 0 1 0 2L8.5 19Z"),
  plus: icon("M12 5v14M5 12h14"),
  skip: icon("M8.5 12h7M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0Z"),
  spinner: icon("M20 12a8 8 0 1 1-8-8"),
  undo: icon("M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3"),
  up: icon("M12 19V5m-6 6 6-6 6 6"),
};
