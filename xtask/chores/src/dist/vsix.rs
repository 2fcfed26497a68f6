//! The VS Code extension. A `.vsix` is a zip of its files, with two lists in XML.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;
use xtask::shell::{self, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{VERSION, icons};

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".md" ContentType="text/markdown"/>
  <Default Extension=".png" ContentType="image/png"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"#;

pub fn package(out: &Path) -> Result<PathBuf> {
    let assets = shell::root().join("assets/vscode");
    let mut manifest: Value = serde_json::from_slice(&fs::read(assets.join("package.json"))?)?;
    manifest["version"] = VERSION.into();
    manifest["icon"] = "icon.png".into();
    let mut files = vec![
        ("[Content_Types].xml".to_owned(), CONTENT_TYPES.into()),
        ("extension.vsixmanifest".to_owned(), vsix_manifest(&manifest).into_bytes()),
        ("extension/package.json".to_owned(), serde_json::to_vec_pretty(&manifest)?),
        ("extension/icon.png".to_owned(), icons::png(128)?),
        ("extension/LICENSE.txt".to_owned(), fs::read(shell::root().join("LICENSE"))?),
    ];
    for name in ["README.md", "arm-language.json", "extension.js"] {
        files.push((format!("extension/{name}"), fs::read(assets.join(name))?));
    }

    fs::create_dir_all(out)?;
    let path = out.join(format!("syracuse-{VERSION}.vsix"));
    let mut zip = ZipWriter::new(File::create(&path)?);
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(path)
}

/// What `package.json` says, again, for the marketplace.
fn vsix_manifest(manifest: &Value) -> String {
    let [name, publisher, title, description, category, engine] =
        ["/name", "/publisher", "/displayName", "/description", "/categories/0", "/engines/vscode"].map(|field| {
            let text = manifest.pointer(field).and_then(Value::as_str).unwrap_or_default();
            text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
        });
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{VERSION}" Publisher="{publisher}"/>
    <DisplayName>{title}</DisplayName>
    <Description xml:space="preserve">{description}</Description>
    <Categories>{category}</Categories>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="{engine}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="workspace"/>
    </Properties>
    <License>extension/LICENSE.txt</License>
    <Icon>extension/icon.png</Icon>
  </Metadata>
  <Installation>
    <InstallationTarget Id="Microsoft.VisualStudio.Code"/>
  </Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.License" Path="extension/LICENSE.txt" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Icons.Default" Path="extension/icon.png" Addressable="true"/>
  </Assets>
</PackageManifest>
"#
    )
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_package_holds_every_file_that_its_manifests_name() {
        let folder = tempfile::tempdir().unwrap();
        let mut zip = zip::ZipArchive::new(File::open(package(folder.path()).unwrap()).unwrap()).unwrap();
        let mut text = |name: &str| {
            let mut bytes = Vec::new();
            zip.by_name(name).unwrap_or_else(|_| panic!("{name} is missing")).read_to_end(&mut bytes).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        let manifest: Value = serde_json::from_str(&text("extension/package.json")).unwrap();
        assert_eq!(manifest["version"], VERSION);
        for field in ["/main", "/icon", "/contributes/languages/0/configuration"] {
            let name = manifest.pointer(field).unwrap().as_str().unwrap();
            assert_ne!(text(&format!("extension/{}", name.trim_start_matches("./"))), "");
        }
        let listed = text("extension.vsixmanifest");
        assert!(listed.contains(&format!(r#"Id="syracuse" Version="{VERSION}" Publisher="syracuse""#)));
        for asset in listed.split(" Path=\"").skip(1) {
            assert_ne!(text(asset.split('"').next().unwrap()), "");
        }
    }
}
