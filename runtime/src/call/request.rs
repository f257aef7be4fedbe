//! What a client sent for one call.

use rmcp::model::CallToolRequestParams;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::Value;
use std::borrow::Cow;
use std::sync::Arc;
use tooldef_core::schema::check::Member;

/// What tooldef's own transports add to the extensions of a call. They take its result as [`packed`](super::packed) text.
#[derive(Clone, Default)]
pub(crate) struct AsText {
    /// The JSON of the arguments, which stands in for those of the parameters.
    pub(crate) arguments: Option<Arc<Member>>,
}

#[derive(Clone)]
pub(crate) struct CallRequest {
    params: CallToolRequestParams,
    /// The arguments, until something asks for them as values.
    text: Option<Arc<Member>>,
    /// The arguments as one value, while they are lent to hooks or to serde.
    shared: Option<Arc<Value>>,
    /// Whether the arguments have been mapped back, repaired and checked, as they are before a hook sees them.
    pub(crate) is_checked: bool,
    /// Whether the result's data may be [`packed`](super::packed).
    pub(crate) takes_text: bool,
    pub(crate) context: RequestContext<RoleServer>,
}

impl CallRequest {
    /// It travels in a box, because the future of each step would otherwise hold a copy of its 400 bytes.
    pub(crate) fn new(
        params: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Box<Self> {
        // It is removed, so that a server that is the fallback of this one does not see it.
        let as_text = context.extensions.remove::<AsText>();
        #[cfg(feature = "http")]
        let as_text = as_text.or_else(|| {
            let http = context.extensions.get_mut::<axum::http::request::Parts>()?;
            http.extensions.remove()
        });
        Box::new(Self {
            params,
            takes_text: as_text.is_some(),
            text: as_text.and_then(|as_text| as_text.arguments),
            shared: None,
            is_checked: false,
            context,
        })
    }

    /// The name that the client called.
    pub(crate) fn name(&self) -> &Cow<'static, str> {
        &self.params.name
    }

    /// The parameters, with the arguments as values.
    pub(crate) fn params(&mut self) -> Result<&mut CallToolRequestParams, ErrorData> {
        if let Some(text) = &self.text {
            let arguments = serde_json::from_str(text.text()).map_err(|error| {
                ErrorData::parse_error(format!("the arguments cannot be read: {error}"), None)
            })?;
            (self.params.arguments, self.text) = (Some(arguments), None);
        }
        if let Some(Value::Object(arguments)) = self.shared.take().map(Arc::unwrap_or_clone) {
            self.params.arguments = Some(arguments);
        }
        Ok(&mut self.params)
    }

    /// What rmcp's handlers take.
    pub(crate) fn into_parts(
        mut self,
    ) -> Result<(CallToolRequestParams, RequestContext<RoleServer>), ErrorData> {
        self.params()?;
        Ok((self.params, self.context))
    }

    /// The arguments, if they are still the text that the client sent.
    pub(super) fn text(&self) -> Option<&Member> {
        self.text.as_deref()
    }

    /// The arguments as an object, which clones of this request share.
    pub(crate) fn share_arguments(&mut self) -> Result<Arc<Value>, ErrorData> {
        if let Some(shared) = &self.shared {
            return Ok(Arc::clone(shared));
        }
        let arguments = self.params()?.arguments.take().unwrap_or_default();
        Ok(Arc::clone(self.shared.insert(Arc::new(arguments.into()))))
    }
}
