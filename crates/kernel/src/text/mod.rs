//! Reading and making text: conversions, dates, GSTrans, expressions, system variables, parameters and sorting.

mod arguments;
mod code_variables;
mod convert;
mod dates;
mod expression;
mod gs_trans;
mod keywords;
mod sort;
mod usual_variables;
mod variable_commands;
mod variables;
mod wildcard;
pub mod zone;

use serde::{Deserialize, Serialize};

pub(crate) use self::arguments::substitute;
pub(crate) use self::code_variables::{CodeDropped, CodeGiven, refresh_matching, refresh_variables, set_code_variable};
pub use self::convert::{number_too_big, parse_number, parse_size};
pub use self::dates::format_time;
pub(crate) use self::dates::{CLOCK_FORMAT, format_local_time};
pub use self::expression::{Value, evaluate};
pub use self::gs_trans::gs_trans;
pub(crate) use self::gs_trans::gs_trans_with;
pub use self::keywords::read_keywords;
use self::variables::Variables;
pub(crate) use self::variables::{RETURN_CODE, is_macro, set_return_code, variable_names};
pub use self::variables::{
    set_macro, set_number_variable, set_variable, unexpanded_variable, unset_variable, variable,
};
pub use self::wildcard::matches_wildcard;
use crate::{Calls, Module, Registry};

pub(crate) fn add_to(registry: Registry) -> Registry {
    registry.with_unlisted::<Variables>().with_unlisted::<Conversions>()
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Conversions;

impl Module for Conversions {
    const TITLE: &str = "conversions";

    fn register(calls: &mut Calls) {
        arguments::register(calls);
        convert::register(calls);
        dates::register(calls);
        expression::register(calls);
        gs_trans::register(calls);
        sort::register(calls);
    }
}
