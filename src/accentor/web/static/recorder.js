import {action, make, say} from "./page.js";

const MAX_MILLISECONDS = 595_000;  // just under the server's limit
const OR_A_FILE = "Or choose a file instead.";
const REMEDIES = {
  NotAllowedError: "The microphone was refused. Allow it with the icon beside this page's address, "
    + "and in your system's privacy settings, then try again.",
  NotFoundError: "No microphone was found. Plug one in, then try again.",
  NotReadableError: "Another program is using the microphone. Close it, then try again.",
};

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error(`Browsers allow the microphone only on localhost or over HTTPS. ${OR_A_FILE}`);
  }
  // The browser's cleaning would change the voice.
  const audio = {echoCancellation: false, noiseSuppression: false, autoGainControl: false};
  return navigator.mediaDevices.getUserMedia({audio}).catch(error => {
    throw new Error(`${REMEDIES[error.name] ?? REMEDIES.NotAllowedError} ${OR_A_FILE}`);
  });
}

export function recordButton(button, onStart, onFile) {
  const label = button.textContent;
  let recorder;
  button.onclick = action(async () => {
    if (recorder?.state === "recording") return recorder.stop();
    const stream = await openMicrophone();
    onStart();
    say("");
    recorder = new MediaRecorder(stream, {audioBitsPerSecond: 128_000});
    const timer = setTimeout(() => recorder.stop(), MAX_MILLISECONDS);
    recorder.ondataavailable = ({data}) => {
      clearTimeout(timer);
      for (const track of stream.getTracks()) track.stop();
      button.textContent = label;
      button.classList.remove("recording");
      onFile(new File([data], "Your recording"));
    };
    recorder.start();
    button.textContent = "Stop";
    button.classList.add("recording");
  });
}

export function chooseFile(onFile) {
  make("input", {type: "file", onchange: event => onFile(event.target.files[0])}).click();
}
