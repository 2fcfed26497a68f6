//! The published numbers that both the Wimp and its tasks use.

pub mod window_flag {
    pub const MOVEABLE: u32 = 1 << 1;
    pub const AUTO_REDRAW: u32 = 1 << 4;
    pub const PANE: u32 = 1 << 5;
    pub const MAY_LEAVE_SCREEN: u32 = 1 << 6;
    pub const SCROLL_REQUESTS_REPEATING: u32 = 1 << 8;
    pub const SCROLL_REQUESTS: u32 = 1 << 9;
    pub const BACKGROUND: u32 = 1 << 11;
    pub const HOT_KEYS: u32 = 1 << 12;
    pub const KEPT_ON_SCREEN: u32 = 1 << 13;
    /// The size icon may be dragged past the extent.
    pub const GROWS_RIGHT_FREELY: u32 = 1 << 14;
    pub const GROWS_DOWN_FREELY: u32 = 1 << 15;
    pub const OPEN: u32 = 1 << 16;
    pub const ON_TOP: u32 = 1 << 17;
    pub const FULL_SIZE: u32 = 1 << 18;
    pub const TOGGLING: u32 = 1 << 19;
    pub const HAS_FOCUS: u32 = 1 << 20;
    pub const FORCED_ON_SCREEN: u32 = 1 << 21;
    pub const BACK_ICON: u32 = 1 << 24;
    pub const CLOSE_ICON: u32 = 1 << 25;
    pub const TITLE_BAR: u32 = 1 << 26;
    pub const TOGGLE_ICON: u32 = 1 << 27;
    pub const VERTICAL_BAR: u32 = 1 << 28;
    pub const SIZE_ICON: u32 = 1 << 29;
    pub const HORIZONTAL_BAR: u32 = 1 << 30;
    pub const NEW_STYLE: u32 = 1 << 31;
}

pub mod icon_flag {
    pub const TEXT: u32 = 1 << 0;
    pub const SPRITE: u32 = 1 << 1;
    pub const BORDER: u32 = 1 << 2;
    pub const CENTRED_ACROSS: u32 = 1 << 3;
    pub const CENTRED_DOWN: u32 = 1 << 4;
    pub const FILLED: u32 = 1 << 5;
    pub const OUTLINE_FONT: u32 = 1 << 6;
    pub const NEEDS_HELP: u32 = 1 << 7;
    pub const INDIRECTED: u32 = 1 << 8;
    pub const RIGHT_JUSTIFIED: u32 = 1 << 9;
    pub const ADJUST_KEEPS_OTHERS: u32 = 1 << 10;
    pub const HALF_SIZE: u32 = 1 << 11;
    pub const BUTTON_TYPE: u32 = 15 << 12;
    pub const GROUP: u32 = 15 << 16;
    /// Its text runs from left to right, whichever way the desktop's does.
    pub const NUMERIC: u32 = 1 << 20;
    pub const SELECTED: u32 = 1 << 21;
    pub const SHADED: u32 = 1 << 22;
    pub const DELETED: u32 = 1 << 23;
}

/// Wimp_Poll's reason codes.
pub mod reason {
    pub const NULL: u32 = 0;
    pub const REDRAW_WINDOW: u32 = 1;
    pub const OPEN_WINDOW: u32 = 2;
    pub const CLOSE_WINDOW: u32 = 3;
    pub const POINTER_LEAVING: u32 = 4;
    pub const POINTER_ENTERING: u32 = 5;
    pub const MOUSE_CLICK: u32 = 6;
    pub const DRAG_ENDED: u32 = 7;
    pub const KEY_PRESSED: u32 = 8;
    pub const MENU_SELECTION: u32 = 9;
    pub const SCROLL_REQUEST: u32 = 10;
    pub const LOSE_CARET: u32 = 11;
    pub const GAIN_CARET: u32 = 12;
    pub const POLL_WORD: u32 = 13;
    pub const MESSAGE: u32 = 17;
    pub const RECORDED_MESSAGE: u32 = 18;
    pub const ACKNOWLEDGE: u32 = 19;
}

/// What a message is about.
pub mod action {
    pub const QUIT: u32 = 0;
    pub const DATA_SAVE: u32 = 1;
    pub const DATA_SAVE_ACK: u32 = 2;
    pub const DATA_LOAD: u32 = 3;
    pub const DATA_LOAD_ACK: u32 = 4;
    pub const DATA_OPEN: u32 = 5;
    pub const RAM_FETCH: u32 = 6;
    pub const RAM_TRANSMIT: u32 = 7;
    pub const PRE_QUIT: u32 = 8;
    pub const PALETTE_CHANGE: u32 = 9;
    pub const SAVE_DESKTOP: u32 = 10;
    pub const HELP_REQUEST: u32 = 0x502;
    pub const HELP_REPLY: u32 = 0x503;
    pub const MENU_WARNING: u32 = 0x400C0;
    pub const MODE_CHANGE: u32 = 0x400C1;
    pub const TASK_INITIALISE: u32 = 0x400C2;
    pub const TASK_CLOSE_DOWN: u32 = 0x400C3;
    pub const SLOT_SIZE: u32 = 0x400C4;
    pub const SET_SLOT: u32 = 0x400C5;
    pub const TASK_NAME_REQUEST: u32 = 0x400C6;
    pub const TASK_NAME_IS: u32 = 0x400C7;
    pub const MENUS_DELETED: u32 = 0x400C9;
    pub const ICONISE: u32 = 0x400CA;
    pub const WINDOW_CLOSED: u32 = 0x400CB;
}

/// As Key_Pressed gives them.
pub mod key {
    pub const BACKSPACE: u32 = 8;
    pub const RETURN: u32 = 13;
    pub const CONTROL_U: u32 = 21;
    pub const ESCAPE: u32 = 27;
    pub const DELETE: u32 = 0x7F;
    pub const PRINT: u32 = 0x180;
    pub const F9: u32 = 0x189;
    pub const TAB: u32 = 0x18A;
    pub const COPY: u32 = 0x18B;
    pub const LEFT: u32 = 0x18C;
    pub const RIGHT: u32 = 0x18D;
    pub const DOWN: u32 = 0x18E;
    pub const UP: u32 = 0x18F;
    pub const SHIFT_TAB: u32 = 0x19A;
    pub const SHIFT_COPY: u32 = 0x19B;
    pub const SHIFT_LEFT: u32 = 0x19C;
    pub const SHIFT_RIGHT: u32 = 0x19D;
    pub const CONTROL_COPY: u32 = 0x1AB;
    pub const CONTROL_LEFT: u32 = 0x1AC;
    pub const CONTROL_RIGHT: u32 = 0x1AD;
    pub const F10: u32 = 0x1CA;
    pub const F12: u32 = 0x1CC;
}
