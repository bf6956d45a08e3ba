// The card's side of MCP Apps: JSON-RPC with the host, over postMessage.

/**
 * @typedef {{theme?: string, styles?: {variables?: Record<string, string | undefined>},
 *   safeAreaInsets?: {top: number, right: number, bottom: number, left: number}}} HostContext
 */

/** @type {(message: object) => void} */
const post = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');

/**
 * Opens the conversation, then follows the host's look, reports the card's size and passes on notifications.
 * @type {(handlers: Map<string, (params: any) => void>) => void}
 */
function connect(handlers) {
  const OPENING = 1;
  const root = document.documentElement;
  const sizes = new ResizeObserver(() => {
    const height = Math.ceil(root.getBoundingClientRect().height);
    post({ method: 'ui/notifications/size-changed', params: { width: innerWidth, height } });
  });
  /** @type {HostContext} */
  const context = {};
  /** @type {(changes?: HostContext) => void} */
  const follow = (changes) => wear(Object.assign(context, changes));

  addEventListener('message', ({ source, data }) => {
    // Other frames of the host's page can post here too.
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    const { id, method, params, result } = data;
    if (method === undefined) {
      if (id !== OPENING || !result) return;
      follow(result.hostContext);
      post({ method: 'ui/notifications/initialized', params: {} });
      sizes.observe(root);
    } else if (id === undefined) {
      (method === 'ui/notifications/host-context-changed' ? follow : handlers.get(method))?.(params ?? {});
    } else if (method === 'ping') {
      post({ id, result: {} });
    } else if (method === 'ui/resource-teardown') {
      sizes.disconnect();
      post({ id, result: {} });
    } else {
      post({ id, error: { code: -32601, message: 'Method not found' } });
    }
  });

  const appInfo = { name: 'order-card', version: '1' };
  const appCapabilities = { availableDisplayModes: ['inline'] };
  post({ id: OPENING, method: 'ui/initialize', params: { protocolVersion: '2026-01-26', appInfo, appCapabilities } });
}

/**
 * The host's font files are left alone: the card loads nothing.
 * @type {(context: HostContext) => void}
 */
function wear({ theme, styles, safeAreaInsets: inset }) {
  const { style } = document.documentElement;
  style.cssText = '';
  style.colorScheme = theme ?? '';
  if (inset) style.padding = `${inset.top}px ${inset.right}px ${inset.bottom}px ${inset.left}px`;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value ?? '');
}
