//! The values of `errno`.

pub const DOMAIN: u32 = 1;
pub const RANGE: u32 = 2;
pub const SIGNAL_NUMBER: u32 = 3;

pub fn message(errno: u32) -> String {
    match errno {
        0 => "No error (errno = 0)".into(),
        DOMAIN => "EDOM - function argument out of range".into(),
        RANGE => "ERANGE - function result not representable".into(),
        SIGNAL_NUMBER => "ESIGNUM - incorrect signal number to signal() or raise()".into(),
        _ => format!("Error code (errno) {} has no associated message", errno as i32),
    }
}
