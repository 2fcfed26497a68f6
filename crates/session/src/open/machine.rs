//! Which machine to build. It is a function of its arguments, and looks at no file.

use syracuse_machine::{Config, ConfigError, Model};

use crate::report::{Message, Result};
use crate::settings::{MachineSettings, RomInfo};

/// All that has a say in the choice.
pub(super) struct Requirements<'a> {
    /// What the options ask for, which must be met.
    pub asked: &'a MachineSettings,
    /// That, over what is remembered.
    pub settings: MachineSettings,
    pub rom: &'a RomInfo,
    /// The models that can read every disc, best first.
    pub models_for_discs: Vec<Model>,
    /// With no model chosen, the discs may choose one. A repeatable run does not let them.
    pub may_follow_discs: bool,
    /// What the clock starts at, if not the fixed time.
    pub unix_time: Option<i64>,
}

pub(super) fn choose_machine(mut needs: Requirements<'_>, messages: &mut Vec<Message>) -> Result<Config> {
    let model = needs.settings.model.unwrap_or_else(|| choose_model(&needs));
    needs.rom.check(model)?;
    if needs.rom.models.is_empty() && needs.rom.recognised {
        messages.push(Message::Warning(format!("{} is for none of our models, and may not start", needs.rom.name)));
    }
    drop_what_does_not_fit(&mut needs.settings, needs.asked, model, messages);
    Ok(configure(model, &needs.settings, needs.unix_time))
}

fn choose_model(needs: &Requirements<'_>) -> Model {
    let usual = needs.rom.best_model();
    let mut suitable = needs.models_for_discs.iter().copied().filter(|model| needs.rom.models.contains(model));
    if !needs.may_follow_discs || suitable.clone().any(|model| model == usual) {
        return usual;
    }
    suitable.next().unwrap_or(usual)
}

/// Memory or an ARM3 that is only remembered must not stop the machine from starting. With no model chosen, it was
/// meant for one that some disc called for, and there is nothing to report.
fn drop_what_does_not_fit(
    settings: &mut MachineSettings,
    asked: &MachineSettings,
    model: Model,
    messages: &mut Vec<Message>,
) {
    while let Err(error) = configure(model, settings, None).validate() {
        match error {
            ConfigError::Ram { .. } if asked.ram.is_none() && settings.ram.take().is_some() => {}
            ConfigError::Arm3Upgrade(_) if asked.arm3.is_none() && settings.arm3.take().is_some() => {}
            _ => return,
        }
        if settings.model.is_some() {
            messages.push(Message::Warning(format!("a setting is ignored, because {error}")));
        }
    }
}

fn configure(model: Model, settings: &MachineSettings, unix_time: Option<i64>) -> Config {
    let mut config = Config::new(model);
    config.ram = settings.ram.unwrap_or(config.ram);
    config.arm3_upgrade = settings.arm3.unwrap_or(config.arm3_upgrade);
    config.fpa = settings.fpa.unwrap_or(config.fpa);
    config.monitor = settings.monitor.unwrap_or(config.monitor);
    config.joystick = settings.joystick.unwrap_or(config.joystick);
    config.turbo_cpu = settings.turbo_cpu.unwrap_or(config.turbo_cpu);
    config.sound_filter = settings.sound_filter.unwrap_or(config.sound_filter);
    config.unix_time = unix_time.unwrap_or(config.unix_time);
    config
}
