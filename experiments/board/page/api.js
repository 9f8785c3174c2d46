// Calls the server's API. A response is a stream of JSON messages, one on each line.

/**
 * Calls `onMessage` for each message, until the response ends or the server times out.
 * Aborting the signal also stops the server's work.
 * @param {string} endpoint
 * @param {object} fields
 * @param {AbortSignal} signal
 * @param {(message: any) => void} onMessage
 */
export async function stream(endpoint, fields, signal, onMessage) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(fields), signal };
  const response = await fetch(`api/${endpoint}`, options).catch(() => {
    throw new Error("pitlab does not answer. Is `pitlab serve` still running?");
  });
  if (!response.body || response.status === 413) throw new Error("that is too long for the board");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  for (;;) {
    const chunk = await reader.read();
    signal.throwIfAborted();
    if (chunk.done) return;
    const lines = (partialLine + chunk.value).split("\n");
    partialLine = lines.pop() || "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.error) throw new Error(message.error);
      if (message.out_of_time) return;
      onMessage(message);
    }
  }
}

/**
 * Calls an endpoint that sends a single message, and resolves to that message.
 * @param {string} endpoint
 * @param {object} fields
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function request(endpoint, fields, signal) {
  let answer;
  await stream(endpoint, fields, signal, (message) => (answer = message));
  if (answer) return answer;
  throw new Error("that was taking too long, and was stopped");
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
