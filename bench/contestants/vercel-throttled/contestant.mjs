import vercel from "../vercel/contestant.mjs";

export default { ...vercel, packages: undefined };
