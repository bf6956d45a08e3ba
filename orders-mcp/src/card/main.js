// What the card shows at each stage of a call.

/** @typedef {{isError?: boolean, content?: {text?: string}[], structuredContent?: Diagnosis}} ToolResult */

/** @type {(...parts: Part[]) => void} */
const show = (...parts) => document.querySelector('main')?.replaceChildren(...present(parts));

/** @type {(input: {arguments?: {order_id?: unknown}}) => void} */
function showWaiting(input) {
  show(banner('waiting', label('state.waiting'), String(input.arguments?.order_id ?? '')));
}

/** @type {(result: ToolResult) => void} */
function showResult({ isError, content = [], structuredContent }) {
  if (structuredContent && !isError) show(...diagnosisView(structuredContent));
  else show(banner('failed', label('state.failed'), content.map((block) => block.text).join(' ')));
}

/** @type {(cancellation: {reason?: string}) => void} */
const showCancelled = ({ reason }) => show(banner('cancelled', label('state.cancelled'), reason));

showWaiting({});
connect(new Map(Object.entries({
  'ui/notifications/tool-input': showWaiting,
  'ui/notifications/tool-result': showResult,
  'ui/notifications/tool-cancelled': showCancelled,
})));
