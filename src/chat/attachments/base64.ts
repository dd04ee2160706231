export function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).slice(String(reader.result).indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    // With no type, since one such as `audio/webm;codecs=a,b` would hide where the data starts.
    reader.readAsDataURL(blob.slice());
  });
}
