import { e, expect, test } from "../stage.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const file = (name, content, mimeType = "text/plain") => ({ name, mimeType, buffer: Buffer.from(content) });

async function pick(page, ...files) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Attach files" }).click(),
  ]);
  await chooser.setFiles(files);
}

const handOver = (target, type, name, mimeType) =>
  target.evaluate(
    (element, [type, name, mimeType]) => {
      const data = new DataTransfer();
      data.items.add(new File(["data"], name, { type: mimeType }));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      element.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
    },
    [type, name, mimeType],
  );

test("files that are picked, pasted and dropped reach the agent as parts, and show after a reload", async ({
  stage,
  page,
}) => {
  const csv = 'Name;Preis\r\n"Müller";3,50 €\r\n';
  await stage.open();
  await pick(
    page,
    file("dot.png", Buffer.from(PNG, "base64"), "image/png"),
    file("LIST.CSV", `\ufeff${csv}`, "application/vnd.ms-excel"),
    file("no.txt", "x"),
  );
  await handOver(stage.input, "paste", "note.mp3", "audio/mpeg");
  await handOver(page.locator(".vt-scroller"), "drop", "paper.pdf", "application/pdf");
  await page.getByRole("button", { name: "Remove no.txt" }).click();
  await expect(page.locator(".vt-tray-item:not([data-busy])")).toHaveCount(4);
  await expect(page.getByAltText("dot.png")).toBeVisible();

  const run = await stage.say("Look");
  const [text, ...parts] = run.input.messages[0].content;
  expect(text).toEqual({ type: "text", text: "Look" });
  expect(parts.map(({ type, source, metadata }) => [type, source.mimeType, metadata.filename, source.value])).toEqual([
    ["image", "image/png", "dot.png", PNG],
    ["document", "text/csv", "LIST.CSV", Buffer.from(csv).toString("base64")],
    ["audio", "audio/mpeg", "note.mp3", btoa("data")],
    ["document", "application/pdf", "paper.pdf", btoa("data")],
  ]);
  run.finish(e.text("m", "Seen"));
  await expect(page.getByText("Seen").first()).toBeVisible();
  await expect(page.locator(".vt-tray")).toHaveCount(0);
  await page.reload();
  await expect(page.getByAltText("dot.png")).toHaveJSProperty("naturalWidth", 1);
  await expect(page.locator(".vt-user audio")).toBeVisible();
  await expect(page.locator(".vt-attachment")).toHaveText(["LIST.CSV", "paper.pdf"]);
});

test("a file that cannot be taken gets a message that names the cause, and an upload hook gives a URL", async ({
  stage,
  page,
}) => {
  await stage.open("upload");
  const refusals = [
    [file("ansi.csv", Buffer.from("Müller", "latin1")), "ansi.csv is not UTF-8 text"],
    [file("wide.txt", Buffer.from("a\tb", "utf16le")), "wide.txt is not UTF-8 text"],
    [file("empty.txt", ""), "empty.txt is empty"],
    [file("big.txt", "x".repeat(101)), "big.txt is larger than"],
    [file("book.xlsx", "PK", "application/zip"), "book.xlsx is not a kind of file"],
    [file("bad.txt", "x"), "bad.txt could not be attached: Full"],
  ];
  for (const [refused, message] of refusals) {
    await pick(page, refused);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await pick(page, file("a.png", "a", "image/png"), file("b.txt", "b"), file("c.txt", "c"));
  await expect(page.getByRole("alert")).toContainText("c.txt was left out");
  await page.getByRole("button", { name: "Send" }).click();
  const { messages } = await stage.reply();
  expect(messages[0].content.map(({ source }) => source.value)).toEqual([
    "https://files.example/a.png",
    "https://files.example/b.txt",
  ]);
  // That origin is not allowed, so its picture is not fetched.
  await expect(page.locator(".vt-user .vt-attachment")).toHaveText(["a.png", "b.txt"]);
});
