//! The wrapper's `ServerHandler`: three methods of its own, and every other one handed to the server.
//!
//! Each method of the trait has a default, so one that is missed here would silently replace the server's. Clippy
//! refuses that, and so does a test that compares this file with rmcp's source.

// A server may still use what rmcp has deprecated.
#![allow(deprecated)]

use super::{Patched, cache};
use crate::call::panic;
use rmcp::model::*;
use rmcp::service::{MaybeSendFuture, NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use std::borrow::Cow;

type Request = RequestContext<RoleServer>;
type Notice = NotificationContext<RoleServer>;

/// Writes each method as a call of the server's method of the same name.
macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> $output {
            self.inner.$name($($argument),*)
        }
    )*};
    ($(async fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty;)*) => {
        forward! {$(fn $name($($argument: $type),*) -> impl Future<Output = $output> + MaybeSendFuture + '_;)*}
    };
}

#[deny(clippy::missing_trait_methods)]
impl<H: ServerHandler> ServerHandler for Patched<H> {
    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        context: Request,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut page = self.inner.list_tools(request, context).await?;
        for tool in &mut page.tools {
            cache::advertised(tool, &self.options).apply(tool);
        }
        Ok(page)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        let mut tool = self.inner.get_tool(name)?;
        cache::advertised(&tool, &self.options).apply(&mut tool);
        Some(tool)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = request.name.clone();
        let outcome = panic::catch(&name, self.checked_call(&name, request, context)).await;
        outcome.unwrap_or_else(|panicked| Ok(panicked.into()))
    }

    forward! {
        fn negotiate_initialize(request: &InitializeRequestParams) -> Result<InitializeResult, ErrorData>;
        fn supported_protocol_versions() -> Cow<'static, [ProtocolVersion]>;
        fn accepted_subscription_filter(requested: &SubscriptionFilter) -> Option<SubscriptionFilter>;
        fn get_info() -> ServerConfig;
    }

    forward! {
        async fn ping(context: Request) -> Result<(), ErrorData>;
        async fn initialize(request: InitializeRequestParams, context: Request) -> Result<InitializeResult, ErrorData>;
        async fn discover(context: Request) -> Result<DiscoverResult, ErrorData>;
        async fn complete(request: CompleteRequestParams, context: Request) -> Result<CompleteResult, ErrorData>;
        async fn set_level(request: SetLevelRequestParams, context: Request) -> Result<(), ErrorData>;
        async fn get_prompt(request: GetPromptRequestParams, context: Request) -> Result<GetPromptResponse, ErrorData>;
        async fn list_prompts(request: Option<PaginatedRequestParams>, context: Request) -> Result<ListPromptsResult, ErrorData>;
        async fn list_resources(request: Option<PaginatedRequestParams>, context: Request) -> Result<ListResourcesResult, ErrorData>;
        async fn list_resource_templates(request: Option<PaginatedRequestParams>, context: Request) -> Result<ListResourceTemplatesResult, ErrorData>;
        async fn read_resource(request: ReadResourceRequestParams, context: Request) -> Result<ReadResourceResponse, ErrorData>;
        async fn listen(context: SubscriptionContext) -> Result<(), ErrorData>;
        async fn subscribe(request: SubscribeRequestParams, context: Request) -> Result<(), ErrorData>;
        async fn unsubscribe(request: UnsubscribeRequestParams, context: Request) -> Result<(), ErrorData>;
        async fn on_custom_request(request: CustomRequest, context: Request) -> Result<CustomResult, ErrorData>;
        async fn on_cancelled(notification: CancelledNotificationParam, context: Notice) -> ();
        async fn on_progress(notification: ProgressNotificationParam, context: Notice) -> ();
        async fn on_initialized(context: Notice) -> ();
        async fn on_roots_list_changed(context: Notice) -> ();
        async fn on_custom_notification(notification: CustomNotification, context: Notice) -> ();
        async fn get_task(request: GetTaskParams, context: Request) -> Result<GetTaskResult, ErrorData>;
        async fn update_task(request: UpdateTaskParams, context: Request) -> Result<(), ErrorData>;
        async fn cancel_task(request: CancelTaskParams, context: Request) -> Result<(), ErrorData>;
        async fn list_skills(request: Option<PaginatedRequestParams>, context: Request) -> Result<ListSkillsResult, ErrorData>;
        async fn get_skill(request: GetSkillRequestParams, context: Request) -> Result<GetSkillResult, ErrorData>;
        async fn read_resource_directory(request: ReadResourceDirectoryRequestParams, context: Request) -> Result<ReadResourceDirectoryResult, ErrorData>;
    }
}
