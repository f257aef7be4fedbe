//! The column of the table that says how the patch kit mends a rule, or why it cannot.

/// What the proxy does about a finding, when it is given the client that is hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mend {
    /// It edits the definition.
    Always(Edit),
    /// It edits the definition for a client that loses a call or more. For any other, the edit would cost more than
    /// the fault does.
    IfRefused(Edit),
    /// It rewrites the handshake, the page, the result or the stream. The clause says how, as in "it removes the
    /// cursor".
    InMessage(&'static str),
    /// Only the server can. The clause says why.
    Never(&'static str),
}

/// A kind of edit to a definition. Adapting chooses the remedy of that kind which suits the place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Edit::clause` describes each")]
pub enum Edit {
    LeaveOutTool,
    RemoveField,
    RenameTool,
    RenameArgument,
    Convert,
    MakeValid,
    SetRootType,
    AddType,
    AddProperties,
    AddItems,
    DeclareRequired,
    RequireAll,
    CloseObject,
    DescribeObject,
    SeparateReference,
    SeparateUnion,
    RespellPattern,
    ReplaceKeyword,
    SpellOut,
    Shrink,
}

impl Edit {
    /// What the proxy does, for the manual.
    pub fn clause(self) -> &'static str {
        match self {
            Self::LeaveOutTool => "it leaves out each tool whose name is taken",
            Self::RemoveField => {
                "it removes the field, or leaves the tool out if the field is its name or input schema"
            }
            Self::RenameTool => "it advertises the tool under another name",
            Self::RenameArgument => "it advertises the argument under another name",
            Self::Convert => "it converts the schema to 2020-12",
            Self::MakeValid => "it keeps what plainly is meant, and removes the rest of the value",
            Self::SetRootType => {
                "it sets the type, or leaves out an output schema or a tool that cannot have it"
            }
            Self::AddType => "it adds the type that is implied, or takes the value as JSON text",
            Self::AddProperties => "it adds `properties`",
            Self::AddItems => "it writes an `items` that admits every element",
            Self::DeclareRequired => "it declares the property",
            Self::RequireAll => "it makes the property required, and reads null as absent",
            Self::CloseObject => "it closes the object, and takes other members as JSON text",
            Self::DescribeObject => "it takes the object's members as JSON text",
            Self::SeparateReference => "it inlines the reference, or sets it apart",
            Self::SeparateUnion => "it moves the keyword into the branches, or merges them",
            Self::RespellPattern => "it respells the pattern, or moves it into the description",
            Self::ReplaceKeyword => {
                "it says the same in other keywords, or else in the description"
            }
            Self::SpellOut => "it writes the schema as an object",
            Self::Shrink => "it takes parts of the input as JSON text until the rest fits",
        }
    }
}
