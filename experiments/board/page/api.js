// Asks the server. An answer is lines of JSON, each better than the last.

/**
 * Resolves to false if the server's time ran out first. Aborting also stops the server's work.
 * @param {string} question
 * @param {object} fields
 * @param {AbortSignal} signal
 * @param {(message: any) => void} hear
 * @returns {Promise<boolean>}
 */
export async function follow(question, fields, signal, hear) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, signal };
  const response = await fetch(`api/${question}`, {
    ...request,
    body: JSON.stringify(fields),
  }).catch(() => {
    throw new Error("pitlab does not answer. Is `pitlab serve` still running?");
  });
  if (!response.body || response.status === 413) throw new Error("that is too long for the board");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    signal.throwIfAborted();
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() || "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.error) throw new Error(message.error);
      if (message.out_of_time) return false;
      hear(message);
    }
  }
  signal.throwIfAborted();
  return true;
}

/**
 * For a question that has one answer.
 * @param {string} question
 * @param {object} fields
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function ask(question, fields, signal) {
  let answer;
  await follow(question, fields, signal, (message) => (answer = message));
  if (answer) return answer;
  throw new Error("that was taking too long, and was stopped");
}

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
