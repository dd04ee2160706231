import { own } from "../../protocol/json.ts";
import { icon } from "../../view/icon.tsx";
import type { ViewNode } from "../../view/nodes.ts";

const circle = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x: number, y: number, width: number, height: number) =>
  `M${x + 2} ${y}h${width - 4}q2 0 2 2v${height - 4}q0 2-2 2h${4 - width}q-2 0-2-2v${4 - height}q0-2 2-2`;

const RING = circle(12, 12, 9);
const SLASH = "M4 4l16 16";
const CALENDAR = `${box(4, 5, 16, 16)}M4 10h16M8 3v4M16 3v4`;
const PHONE = "M5 4h4l2 5-2.5 1.5q1.5 3.5 5 5L15 13l5 2v4q0 1-2 1C11 19.5 4.5 13 4 6q0-2 1-2";
const HEART = "M12 20C6 16 3 12.5 3 9a4.6 4.6 0 0 1 9-1.5A4.6 4.6 0 0 1 21 9c0 3.5-3 7-9 11";
const BELL = "M5 17l1.5-2v-5a5.5 5.5 0 0 1 11 0v5l1.5 2zM10 20.5h4";
const STAR = "M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.3L12 17.2l-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z";
const EYE = `M2.5 12q3.5-6.5 9.5-6.5t9.5 6.5q-3.5 6.5-9.5 6.5T2.5 12${circle(12, 12, 2.5)}`;
const SPEAKER = "M4 9.5h3.5L12 5v14l-4.5-4.5H4z";
const TRAY = "M4 16v4h16v-4";

const PATHS: Record<string, string> = {
  accountCircle: `${RING}${circle(12, 10, 3)}M6.5 19q1.5-3 5.5-3t5.5 3`,
  add: "M12 5v14M5 12h14",
  arrowBack: "M19 12H5m6-6-6 6 6 6",
  arrowForward: "M5 12h14m-6-6 6 6-6 6",
  attachFile: "M17 7v9a5 5 0 0 1-10 0V6.5a3.3 3.3 0 0 1 6.6 0V16a1.6 1.6 0 0 1-3.2 0V8",
  calendarToday: CALENDAR,
  call: PHONE,
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3)}`,
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6 6 12 12M18 6 6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  download: `M12 4v11m-5-5 5 5 5-5${TRAY}`,
  edit: "M4 20l1-4L16.5 4.5l3 3L8 19zM14 7l3 3",
  error: `${RING}M12 8v4.5M12 16h.01`,
  event: `${CALENDAR}M14 15h2v2h-2z`,
  fastForward: "M3 6l8 6-8 6zM13 6l8 6-8 6z",
  favorite: HEART,
  favoriteOff: HEART,
  folder: "M3 5h6l2 3h10v11H3z",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.5M12 16.5h.01`,
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  info: `${RING}M12 11.5V16M12 8h.01`,
  locationOn: `M12 21q-7-6.5-7-11a7 7 0 0 1 14 0q0 4.5-7 11${circle(12, 10, 2.3)}`,
  lock: `${box(5, 11, 14, 10)}M8 11V7a4 4 0 0 1 8 0v4`,
  lockOpen: `${box(5, 11, 14, 10)}M8 11V7a4 4 0 0 1 7.7-1.5`,
  mail: `${box(3, 5, 18, 14)}M3.5 7l8.5 6 8.5-6`,
  menu: "M4 6h16M4 12h16M4 18h16",
  moreHoriz: [5, 12, 19].map((x) => circle(x, 12, 0.8)).join(""),
  moreVert: [5, 12, 19].map((y) => circle(12, y, 0.8)).join(""),
  notifications: BELL,
  notificationsOff: BELL + SLASH,
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  payment: `${box(3, 5, 18, 14)}M3 10h18M7 15h3`,
  person: `${circle(12, 8, 4)}M4.5 20.5q1-5.5 7.5-5.5t7.5 5.5`,
  phone: PHONE,
  photo: `${box(3, 4, 18, 16)}M3 16l5-5 5 5 3-3 5 5M15.5 8.5h.01`,
  play: "M7 4.5l12 7.5-12 7.5z",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  refresh: "M20 13a8 8 0 1 1-2-6.3L20 9M20 4v5h-5",
  rewind: "M21 6l-8 6 8 6zM11 6l-8 6 8 6z",
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L20 20`,
  send: "M4 4l17 8-17 8 3-8zM7 12h7",
  settings: `M10 3h4l.5 2.7 1.7 1 2.6-.9 2 3.4-2.1 1.8v2l2.1 1.8-2 3.4-2.6-.9-1.7 1L14 21h-4l-.5-2.7-1.7-1-2.6.9-2-3.4L5.3 13v-2L3.2 9.2l2-3.4 2.6.9 1.7-1z${circle(12, 12, 2.6)}`,
  share: `${circle(6, 12, 2.5)}${circle(18, 5.5, 2.5)}${circle(18, 18.5, 2.5)}M8.2 10.8l7.6-4.1M8.2 13.2l7.6 4.1`,
  shoppingCart: `M3 4h2.5L8 15.5h10L20.5 7H6.2${circle(9, 19.5, 1)}${circle(17, 19.5, 1)}`,
  skipNext: "M5 6l9 6-9 6zM18 6v12",
  skipPrevious: "M19 6l-9 6 9 6zM6 6v12",
  star: STAR,
  starHalf: `${STAR}M12 3v14M10.5 7v11M9 9v9.5M7.5 9.5v4M6 9.5v3`,
  starOff: STAR,
  stop: box(6, 6, 12, 12),
  upload: `M12 15V4M7 9l5-5 5 5${TRAY}`,
  visibility: EYE,
  visibilityOff: EYE + SLASH,
  volumeDown: `${SPEAKER}M15.5 9q2.5 3 0 6`,
  volumeMute: SPEAKER,
  volumeOff: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  volumeUp: `${SPEAKER}M15.5 9q2.5 3 0 6M18 6q5 6 0 12`,
  warning: "M12 4l9.5 16h-19zM12 10v4M12 17h.01",
  // Not in the catalog, but A2UI's own examples bind to them.
  priorityHigh: "M12 5v9M12 19h.01",
  trendingUp: "M3 17l6-6 4 4 8-8M15 7h6v6",
  arrowUpward: "M12 19V5M6 11l6-6 6 6",
};

/** A bound name is not checked, so it may be in snake case, or be none of ours and get a plain ring. */
export function iconNamed(name: string): ViewNode {
  return icon(
    own(
      PATHS,
      name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
    ) ??
      (name && circle(12, 12, 5)),
  );
}
