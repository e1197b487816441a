package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.application.spi.Engines;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The jars that {@code plugins} lists. Their code runs with all that Sluice may do, so nobody else may change it. */
final class Plugins {
    private static final int GROUP_OR_OTHERS_WRITE = 0b000_010_010;
    private static final int STICKY = 0b1_000_000_000;

    private final Section root;
    private final ClassLoader loader;
    private final boolean allLoaded;
    private final List<String> listed;
    private final boolean someWait;

    /** A jar with a mistake is reported, and none of its code is loaded. */
    Plugins(Section root, ConfigSource source) {
        this.root = root;
        List<URL> jars = new ArrayList<>();
        this.listed = root.strings("plugins");
        this.someWait = false;
        for (String written : listed) {
            Path jar = Path.of(source.locate(written));
            try {
                String mistake = mistakeIn(jar, source.config());
                if (mistake == null) {
                    jars.add(jar.toRealPath().toUri().toURL());
                } else {
                    root.mistake("plugins", "the plug-in " + jar + " " + mistake);
                }
            } catch (NoSuchFileException e) {
                root.mistake("plugins", "the plug-in " + jar + " does not exist. Check the path.");
            } catch (IOException e) {
                root.mistake(
                        "plugins", "the plug-in " + jar + " cannot be read as a jar. Check the file and its mode.");
            }
        }
        ClassLoader own = Plugins.class.getClassLoader();
        this.loader = jars.isEmpty() ? own : new URLClassLoader("plugins", jars.toArray(URL[]::new), own);
        this.allLoaded = jars.size() == listed.size();
    }

    /** For a config that no person has accepted. It gets the code that is loaded already, whatever it lists. */
    Plugins(Section root, Plugins accepted) {
        this.root = root;
        this.loader = accepted.loader;
        this.allLoaded = true;
        this.listed = root.strings("plugins");
        this.someWait = !accepted.listed.containsAll(listed);
    }

    /** Whether a jar is listed and has not been accepted. */
    boolean someWait() {
        return someWait;
    }

    /** If not, a mistake has been reported. */
    boolean areAllLoaded() {
        return allLoaded;
    }

    /** One of each provider of the service: Sluice's own, then those in the jars. */
    <T> List<T> providers(Class<T> service) {
        Plugins.class.getModule().addUses(service);
        List<T> providers = new ArrayList<>();
        try {
            ServiceLoader.load(service, loader).forEach(providers::add);
        } catch (ServiceConfigurationError | LinkageError e) {
            root.mistake(
                    "plugins",
                    "a plug-in cannot be loaded (" + e.getMessage()
                            + "). Build it for this version of Sluice, and list the jars that it needs.");
        }
        return providers;
    }

    Engines engines() {
        try {
            return new Engines(providers(EnginePlugin.class));
        } catch (IllegalArgumentException clash) {
            root.mistake("plugins", clash.getMessage() + ". Remove the jar that adds the second.");
            return ConfigLoader.builtInEngines();
        }
    }

    private static @Nullable String mistakeIn(Path jar, Path config) throws IOException {
        // Whoever can replace a link, or what it leads to, chooses the code.
        for (Path start : List.of(jar.toRealPath(), jar)) {
            for (Path path = start; path != null; path = path.getParent()) {
                String quoted = Quote.forShell(path.toString());
                int mode = (int) Files.getAttribute(path, "unix:mode");
                // In a sticky folder such as /tmp, others can add files and cannot replace this one.
                boolean sticky = Files.isDirectory(path) && (mode & STICKY) != 0;
                if ((mode & GROUP_OR_OTHERS_WRITE) != 0 && !sticky) {
                    return "can be replaced by others, who could then run code in Sluice. Run: chmod go-w " + quoted;
                }
                if (!hasTrustedOwner(path, config)) {
                    return "can be replaced by the user who owns " + quoted + ". Keep it in a folder of your own.";
                }
            }
        }
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            return manifest != null && manifest.getMainAttributes().containsKey(Attributes.Name.CLASS_PATH)
                    ? "would load unchecked jars through its manifest's Class-Path. Remove that, and list each in plugins."
                    : null;
        }
    }

    /** Root, Sluice's user and the config's owner can already change what Sluice does. */
    private static boolean hasTrustedOwner(Path path, Path config) throws IOException {
        return Files.getAttribute(path, "unix:uid").equals(0)
                || Files.getOwner(path).getName().equals(System.getProperty("user.name"))
                || (Files.exists(config) && Files.getOwner(path).equals(Files.getOwner(config)));
    }
}
