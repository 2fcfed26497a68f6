//! The settings window. Changes take effect at once, bar those to the machine itself.

use std::path::PathBuf;

use egui::{Align, Button, Color32, Id, Layout, Modal, ScrollArea, Slider, Ui, vec2};
use syracuse_machine::Key;
use syracuse_session::{MachineSettings, RomInfo, SerialPort};

use super::widgets::{self, choice, drop_down, hint, row};
use crate::window::app::App;
use crate::window::input::gamepad::{BUTTONS, FIRE_BUTTONS};
use crate::window::prefs::hotkeys::Action;
use crate::window::prefs::{Backend, Filter, KeyMode, MouseMode, Scaling, StickUse};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Machine,
    Rom,
    Ports,
    Picture,
    Sound,
    Input,
    Gamepads,
    Hotkeys,
    General,
}

const PAGES: [(Page, &str); 9] = [
    (Page::Machine, "Machine"),
    (Page::Rom, "ROM"),
    (Page::Ports, "Folder and ports"),
    (Page::Picture, "Picture"),
    (Page::Sound, "Sound"),
    (Page::Input, "Mouse and keys"),
    (Page::Gamepads, "Gamepads"),
    (Page::Hotkeys, "Hotkeys"),
    (Page::General, "General"),
];

/// The window's state, with the choices that wait for a restart.
#[derive(Default)]
pub struct Settings {
    pub is_open: bool,
    pub machine: MachineSettings,
    pub folders: Vec<PathBuf>,
    pub printer: Option<PathBuf>,
    pub serial: Option<SerialPort>,
    pub(super) read_only: bool,
    pub(super) roms: Vec<RomInfo>,
    /// The machine as it is running, to tell whether a restart is needed.
    pub(super) running: MachineSettings,
    page: Page,
}

impl App {
    pub fn toggle_settings(&mut self) {
        if self.views.settings.is_open {
            self.views.settings.is_open = false;
        } else {
            self.open_settings(self.views.settings.page);
        }
    }

    pub(super) fn open_settings(&mut self, page: Page) {
        let (machine, options) = (self.running_machine(), &self.details.options);
        self.views.settings = Settings {
            is_open: true,
            running: machine.clone(),
            machine,
            folders: self.details.folders.clone(),
            printer: options.printer.clone(),
            serial: options.serial.clone(),
            read_only: options.read_only,
            roms: self.profile.roms(),
            page,
        };
    }

    pub(super) fn settings(&mut self, ctx: &egui::Context) {
        if !self.views.settings.is_open {
            self.keyboard.rebinding = None;
            self.keyboard.taken = None;
            return;
        }
        let size = (ctx.content_rect().size() - vec2(56.0, 56.0)).min(vec2(740.0, 520.0));
        let frame = egui::Frame::window(&ctx.style()).inner_margin(16);
        let modal = Modal::new(Id::new("settings")).frame(frame).backdrop_color(Color32::from_black_alpha(70));
        let modal = modal.show(ctx, |ui| {
            ui.set_width(size.x);
            ui.spacing_mut().item_spacing = vec2(8.0, 6.0);
            ui.spacing_mut().interact_size.y = 24.0;
            let (mut height, has_side_list) = (size.y - 44.0, size.x >= 440.0);
            if !has_side_list {
                drop_down(ui, "page", &mut self.views.settings.page, &PAGES);
                height -= 32.0;
            }
            ui.allocate_ui_with_layout(vec2(size.x, height), Layout::left_to_right(Align::Min), |ui| {
                if has_side_list {
                    ui.allocate_ui_with_layout(vec2(140.0, height), Layout::top_down_justified(Align::Min), |ui| {
                        ScrollArea::vertical().id_salt("pages").show(ui, |ui| self.page_list(ui));
                    });
                    ui.separator();
                }
                ui.vertical(|ui| {
                    let scroll = ScrollArea::vertical().id_salt(self.views.settings.page as u8).auto_shrink(false);
                    scroll.show(ui, |ui| self.page(ui));
                });
            });
            ui.separator();
            self.settings_footer(ui);
        });
        if self.dialogs.is_empty() && modal.should_close() {
            self.views.settings.is_open = false;
        }
    }

    fn page_list(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (page, name) in PAGES {
            let is_chosen = self.views.settings.page == page;
            let response = ui.add(Button::selectable(is_chosen, name).min_size(vec2(0.0, 30.0)));
            if response.clicked() {
                self.views.settings.page = page;
            } else if is_chosen && self.dialogs.is_empty() {
                widgets::focus_if_none(response);
            }
        }
    }

    fn settings_footer(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_min_height(30.0);
            if let Some(title) = self.own_title() {
                let label = format!("{} has its own settings", title.name.chars().take(24).collect::<String>());
                let mut title_only = self.title_only;
                let explanation = "While this is ticked, changes are for this title alone. Unticking it drops them, and its own machine when it is next opened afresh.";
                if ui.checkbox(&mut title_only, label).on_hover_text(explanation).changed() {
                    self.set_title_only(title_only);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let needs_restart = self.needs_restart();
                if needs_restart && widgets::primary_button(ui, "Apply and restart").clicked() {
                    self.apply_machine();
                }
                self.views.settings.is_open &=
                    !widgets::button(ui, if needs_restart { "Cancel" } else { "Close" }).clicked();
            });
        });
    }

    fn page(&mut self, ui: &mut Ui) {
        let page = self.views.settings.page;
        ui.heading(PAGES[page as usize].1);
        ui.add_space(6.0);
        match page {
            Page::Machine => self.machine_page(ui),
            Page::Rom => self.rom_page(ui),
            Page::Ports => self.ports_page(ui),
            Page::Picture => self.picture_page(ui),
            Page::Sound => self.sound_page(ui),
            Page::Input => self.input_page(ui),
            Page::Gamepads => self.gamepads_page(ui),
            Page::Hotkeys => self.hotkeys_page(ui),
            Page::General => self.general_page(ui),
        }
    }

    fn picture_page(&mut self, ui: &mut Ui) {
        let picture = &mut self.prefs.picture;
        row(
            ui,
            "Look",
            "Sharp keeps every pixel crisp at any size. CRT adds scan lines, a grille and a curve.",
            |ui| {
                choice(ui, &mut picture.filter, Filter::CHOICES);
            },
        );
        row(ui, "Size", "Only Stretch changes the picture's shape.", |ui| {
            choice(ui, &mut picture.scaling, Scaling::CHOICES)
        });
        row(ui, "Border", "Some demos draw in it.", |ui| _ = ui.checkbox(&mut picture.border, "Show the border"));
        row(
            ui,
            "Motion",
            "Blends where two frames share one refresh, so that 50 Hz does not judder at 60 or 144.",
            |ui| {
                ui.checkbox(&mut picture.even_motion, "Even motion");
            },
        );
        let in_use = if self.display.has_gpu {
            "The graphics card is in use."
        } else {
            "The processor is in use, so CRT is only scan lines, and motion is not evened."
        };
        row(ui, "Drawn by", in_use, |ui| choice(ui, &mut picture.renderer, Backend::CHOICES));
    }

    fn sound_page(&mut self, ui: &mut Ui) {
        let (sound, gauges) = (&mut self.prefs.sound, &self.status.gauges);
        row(ui, "Volume", "", |ui| {
            ui.add(Slider::new(&mut sound.volume, 0..=100).suffix("%"));
            ui.checkbox(&mut sound.mute, "Mute");
        });
        row(ui, "Floppy drive", "The motor and the head, synthesised.", |ui| {
            _ = ui.checkbox(&mut sound.drive_noise, "Drive noise")
        });
        let state = match gauges.sound_latency {
            _ if gauges.no_sound => "No sound device was found. Connect one, and it will be picked up.".to_owned(),
            Some(latency) => format!(
                "Raise it if sound crackles. The whole delay is now {} ms, and there have been {} gaps.",
                latency.as_millis(),
                gauges.underruns
            ),
            None => "Raise it if sound crackles.".to_owned(),
        };
        row(ui, "Buffer", &state, |ui| _ = ui.add(Slider::new(&mut sound.buffer_ms, 5..=200).suffix(" ms")));
    }

    fn input_page(&mut self, ui: &mut Ui) {
        let input = &mut self.prefs.input;
        row(ui, "Mouse", "Automatic follows your pointer while the machine shows one, and otherwise captures.", |ui| {
            choice(ui, &mut input.mouse, MouseMode::CHOICES);
        });
        row(ui, "Sensitivity", "For a captured mouse.", |ui| {
            ui.add(Slider::new(&mut input.sensitivity, 10..=400).logarithmic(true).suffix("%"));
        });
        row(ui, "Buttons", "A right or two-finger click is Menu, and with Shift it is Adjust.", |ui| {
            ui.checkbox(&mut input.trackpad, "I have no middle button");
        });
        row(
            ui,
            "Keys",
            "Automatic types what is printed on your keys while the machine takes text, and goes by position in games.",
            |ui| {
                choice(ui, &mut input.keys, KeyMode::CHOICES);
            },
        );
        row(ui, "Joystick", "The machine needs a joystick interface: see Folder and ports.", |ui| {
            ui.checkbox(&mut input.keys_as_joystick, "Arrow keys and Space are a joystick");
        });
    }

    fn gamepads_page(&mut self, ui: &mut Ui) {
        let pads = &self.status.gauges.gamepads;
        hint(
            ui,
            if pads.is_empty() {
                "No gamepad is connected. Plug one in at any time.".to_owned()
            } else {
                pads.join(", ")
            },
        );
        let gamepad = &mut self.prefs.gamepad;
        for (name, explanation, stick) in [
            (
                "Left stick",
                "Automatic is the joystick if the machine has one, and otherwise the mouse.",
                &mut gamepad.left_stick,
            ),
            ("Right stick", "", &mut gamepad.right_stick),
            ("D-pad", "", &mut gamepad.d_pad),
        ] {
            row(ui, name, explanation, |ui| drop_down(ui, name, stick, StickUse::CHOICES));
        }
        let has_joystick = self.details.config.joystick != syracuse_machine::JoystickInterface::None;
        let mut keys: Vec<_> = Key::all().map(Key::name).collect();
        keys.sort_by_key(|name| (!["Select", "Menu", "Adjust"].contains(name), name.len() > 1, *name));
        let jobs = ["Nothing"].into_iter().chain(FIRE_BUTTONS).chain(keys);
        let jobs: Vec<_> = jobs.map(|job| (job.to_owned(), job)).collect();
        for &(_, name, usual, with_joystick) in BUTTONS {
            let before =
                gamepad.buttons.get(name).map_or(if has_joystick { with_joystick } else { usual }, String::as_str);
            let mut job = before.to_owned();
            let label = name[..1].to_uppercase() + &name[1..].replace('-', " ");
            row(ui, &label, "", |ui| drop_down(ui, name, &mut job, &jobs));
            if job != before {
                gamepad.buttons.insert(name.to_owned(), job);
            }
        }
    }

    fn hotkeys_page(&mut self, ui: &mut Ui) {
        hint(ui, "Choose one and press its new keys. Backspace leaves it with none, and Escape leaves it alone.");
        for &action in Action::ALL {
            let area = ui.horizontal(|ui| {
                let is_waiting = self.keyboard.rebinding == Some(action);
                let shortcut = Some(self.shortcut(action)).filter(|shortcut| !shortcut.is_empty());
                let text = if is_waiting { "Press the keys…" } else { shortcut.as_deref().unwrap_or("None") };
                if ui.add_sized([150.0, 24.0], Button::new(text).selected(is_waiting)).clicked() {
                    self.keyboard.rebinding = (!is_waiting).then_some(action);
                    self.keyboard.taken = None;
                }
                ui.label(action.plain_label());
            });
            if let Some((chord, owner)) = self.keyboard.taken.filter(|_| self.keyboard.rebinding == Some(action)) {
                let owner =
                    owner.map_or("the machine's keyboard".to_owned(), |owner| format!("“{}”", owner.plain_label()));
                let advice = "Press other keys, or these again to move it here.";
                ui.colored_label(super::theme::AMBER, format!("{chord} is taken by {owner}. {advice}"));
            }
            widgets::follow_focus(ui, area.response.rect);
        }
        let reset = widgets::button(ui, "Use the usual keys");
        widgets::follow_focus(ui, reset.rect);
        if reset.clicked() {
            Action::reset_all(&mut self.prefs.hotkeys);
        }
    }

    fn general_page(&mut self, ui: &mut Ui) {
        row(ui, "Loading", "The machine races while it starts or reads a disc, unless it is making a sound.", |ui| {
            ui.checkbox(&mut self.prefs.speed.fast_loading, "Fast-forward disc loading");
        });
        row(ui, "Processor", "As fast as this computer allows, while clocks, video and sound keep real time.", |ui| {
            self.with_unlimited_cpu(|is_on| _ = ui.checkbox(is_on, "Unlimited processor speed"));
        });
        let app = &mut self.prefs.app;
        row(ui, "At the start", "", |ui| _ = ui.checkbox(&mut app.resume_on_start, "Resume where I left off"));
        row(ui, "Pause", "", |ui| {
            ui.checkbox(&mut app.pause_when_minimised, "While minimised");
            ui.checkbox(&mut app.pause_in_background, "While another window is in front");
        });
        row(ui, "Settings folder", "", |ui| {
            ui.add(egui::Label::new(self.profile.folder().display().to_string()).selectable(true).wrap());
        });
    }
}
