//! [`Server`] as rmcp sees it: each MCP request becomes a guarded call, and each outcome a protocol answer.

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, InitializeRequestParams,
    InitializeResult, ListPromptsResult, ListResourceTemplatesResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, PromptMessage, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ResourceContents, Role, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use crate::audit::{GET_PROMPT, READ_RESOURCE};
use crate::guard::guard;
use crate::resources::{self, Document};
use crate::{Call, ErrorKind, Scope, Server, ToolError, card, prompts};

/// How long a client may keep a list. Lists change only with a restart, but they depend on who asks.
const LIST_TTL_MS: u64 = 300_000;

type Context = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;

// `get_tool` is left out on purpose. rmcp asks for it on every HTTP call, only to find arguments that are mirrored
// in headers, and ours have none.
impl ServerHandler for Server {
    /// rmcp asks on every call. The instructions depend on the caller, so the two handshakes add them.
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools().build();
        capabilities.extensions = Some(card::extension());
        ServerConfig::new(capabilities).with_server_info(Implementation::new("orders", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        Ok(self.negotiate_initialize(&request)?.with_instructions(self.instructions_for(&context.extensions)))
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(self.instructions_for(&context.extensions));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(&self, _: Paging, context: Context) -> Result<ListToolsResult, ErrorData> {
        let call = self.admit(&context, None)?;
        let tools = self.tools_for(call.caller()).map(|tool| tool.definition_for(call.caller())).collect();
        Ok(ListToolsResult::with_all_items(tools).with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let call = self.admit(&context, Some(&request.name))?;
        let arguments = request.arguments.unwrap_or_default();
        let result = match self.run_tool(&call, &request.name, arguments, context.ct.cancelled()).await {
            Ok(reply) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(reply.text)]);
                result.structured_content = Some(reply.json);
                result
            }
            Err(error) if error.kind() == ErrorKind::UnknownTool => return Err(refusal(error)),
            // No `structuredContent` here: the TypeScript v1 client would hold it to the output schema, and throw.
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }

    async fn list_resources(&self, paging: Paging, context: Context) -> Result<ListResourcesResult, ErrorData> {
        let call = self.admit(&context, None)?;
        let mut list = ListResourcesResult::with_all_items(Vec::new());
        if is_reader(&call) {
            let cursor = paging.and_then(|paging| paging.cursor);
            let page = resources::list(&call, cursor.as_deref()).await.map_err(refusal)?;
            (list.resources, list.next_cursor) = (page.rows, page.next_cursor);
            let client = context.client_capabilities().unwrap_or_default();
            list.resources.extend(card::listing(&call, &client).filter(|_| cursor.is_none()));
        }
        // Policies come and go while the server runs.
        Ok(list.with_ttl_ms(0).with_cache_scope(CacheScope::Private))
    }

    async fn list_resource_templates(
        &self,
        _: Paging,
        context: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        let templates = self.list_for_readers(&context, resources::templates)?;
        let list = ListResourceTemplatesResult::with_all_items(templates);
        Ok(list.with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    async fn read_resource(
        &self,
        ReadResourceRequestParams { uri, .. }: ReadResourceRequestParams,
        context: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let call = self.admit(&context, Some(READ_RESOURCE))?;
        let read = resources::read(&call, &uri);
        match guard(&call, READ_RESOURCE, Scope::Read, context.ct.cancelled(), read).await {
            Ok(Document { text, .. }) => {
                let contents = match uri.as_str() {
                    card::URI => card::contents(text),
                    _ => ResourceContents::text(text, uri).with_mime_type(resources::MARKDOWN),
                };
                Ok(ReadResourceResult::new(vec![contents]).with_ttl_ms(0).with_cache_scope(CacheScope::Private).into())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                // An order's address isn't repeated: what names no order is often a phone number.
                let data = (!uri.starts_with(resources::ORDERS))
                    .then(|| serde_json::json!({ "uri": crate::error::excerpt(&uri, 200) }));
                Err(ErrorData::resource_not_found(error.to_string(), data))
            }
            Err(error) => Err(refusal(error)),
        }
    }

    async fn list_prompts(&self, _: Paging, context: Context) -> Result<ListPromptsResult, ErrorData> {
        let prompts = self.list_for_readers(&context, prompts::list)?;
        Ok(ListPromptsResult::with_all_items(prompts).with_ttl_ms(LIST_TTL_MS).with_cache_scope(CacheScope::Private))
    }

    async fn get_prompt(
        &self,
        GetPromptRequestParams { name, arguments, .. }: GetPromptRequestParams,
        context: Context,
    ) -> Result<GetPromptResponse, ErrorData> {
        let call = self.admit(&context, Some(GET_PROMPT))?;
        let write = async { prompts::write(&call, &name, arguments.unwrap_or_default()) };
        let text = guard(&call, GET_PROMPT, Scope::Read, context.ct.cancelled(), write).await.map_err(refusal)?;
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).into())
    }
}

impl Server {
    /// The call that a request makes, or its refusal if it comes from nobody.
    fn admit(&self, context: &Context, tool: Option<&str>) -> Result<Call, ErrorData> {
        let trace_id = context.meta.get_traceparent().and_then(|traceparent| traceparent.split('-').nth(1));
        match self.identify(&context.extensions) {
            Ok(call) => Ok(Call { caller: call.caller.traced(trace_id.unwrap_or_default()), ..call }),
            Err(error) => {
                self.write_refusal(None, tool, "unauthenticated", trace_id);
                Err(refusal(error))
            }
        }
    }

    fn list_for_readers<T>(&self, context: &Context, list: fn(&Call) -> Vec<T>) -> Result<Vec<T>, ErrorData> {
        let call = self.admit(context, None)?;
        Ok(if is_reader(&call) { list(&call) } else { Vec::new() })
    }
}

/// Whether the caller is offered resources and prompts.
fn is_reader(call: &Call) -> bool {
    call.caller().has(Scope::Read) && !call.access().is_customer()
}

/// An error for the host, where there is no tool result to carry it to the model.
fn refusal(error: ToolError) -> ErrorData {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::UnknownTool | ErrorKind::InvalidArgument | ErrorKind::NotFound => {
            ErrorData::invalid_params(message, None)
        }
        ErrorKind::Denied => ErrorData::invalid_request(message, None),
        _ => ErrorData::internal_error(message, None),
    }
}
