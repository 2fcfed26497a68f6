//! The app's colours and measures.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, TextStyle, Theme, vec2};

pub const PAGE: Color32 = Color32::from_rgb(0x13, 0x15, 0x19);
pub const BAR: Color32 = Color32::from_rgb(0x1C, 0x1F, 0x25);
pub const RAISED: Color32 = Color32::from_rgb(0x23, 0x27, 0x2E);
pub const CONTROL: Color32 = Color32::from_rgb(0x32, 0x37, 0x41);
pub const TEXT: Color32 = Color32::from_rgb(0xE4, 0xE7, 0xEC);
pub const MUTED: Color32 = Color32::from_rgb(0x9B, 0xA3, 0xB0);
pub const ACCENT: Color32 = Color32::from_rgb(0x4C, 0xC3, 0x6B);
pub const ACCENT_FILL: Color32 = Color32::from_rgb(0x23, 0x78, 0x3E);
pub const AMBER: Color32 = Color32::from_rgb(0xF2, 0xB1, 0x3C);
pub const RED: Color32 = Color32::from_rgb(0xF0, 0x5B, 0x52);

pub fn apply(ctx: &egui::Context) {
    ctx.set_theme(Theme::Dark);
    // Ctrl with plus or minus would be taken from the guest.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.style_mut_of(Theme::Dark, |style| {
        for (name, size) in
            [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 20.0)]
        {
            style.text_styles.insert(name, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.slider_width = 190.0;

        let visuals = &mut style.visuals;
        visuals.panel_fill = BAR;
        visuals.window_fill = RAISED;
        visuals.extreme_bg_color = PAGE;
        visuals.window_stroke = Stroke::new(1.0, CONTROL);
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.menu_corner_radius = CornerRadius::same(8);
        visuals.window_shadow = Shadow { offset: [0, 8], blur: 24, spread: 0, color: Color32::from_black_alpha(130) };
        visuals.selection.bg_fill = ACCENT_FILL;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.hyperlink_color = ACCENT;
        visuals.warn_fg_color = AMBER;
        visuals.error_fg_color = RED;
        visuals.weak_text_color = Some(MUTED);
        visuals.slider_trailing_fill = true;

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        let lit = Color32::from_rgb(0x41, 0x48, 0x55);
        for (widget, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = CornerRadius::same(5);
            widget.expansion = 0.0;
            widget.bg_stroke = Stroke::NONE;
        }
        // The keyboard's focus is drawn in this state too.
        widgets.active.bg_stroke = Stroke::new(1.5, ACCENT);
    });
}

/// For what floats over the picture.
pub fn card() -> Frame {
    Frame::new()
        .fill(Color32::from_rgba_unmultiplied(0x17, 0x1A, 0x1F, 0xEC))
        .stroke(Stroke::new(1.0, CONTROL))
        .corner_radius(10)
        .inner_margin(Margin::symmetric(14, 10))
}
