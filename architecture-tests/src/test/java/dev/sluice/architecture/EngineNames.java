package dev.sluice.architecture;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds an engine's name in a class outside its packages. It reads the class file's constants, which hold every class
 * that is referred to, every identifier and every string, and no comment.
 */
final class EngineNames extends ArchCondition<JavaClass> {
    /** The last part of each engine's package names, and the words that name the engine. */
    private static final Map<String, Pattern> NAMES = Map.of(
            "postgres", words("postgres\\w*"),
            "mysql", words("my ?sql\\w*|maria ?db"),
            "sqlite", words("sqlite\\w*"),
            "db2", words("db2"),
            "redis", words("rediss?|valkeys?"),
            "mongo", words("mongo\\w*"),
            "search", words("elasticsearch|opensearch|document/search"));

    /** Text that mentions an engine and decides nothing by it. */
    private static final Pattern HARMLESS = Pattern.compile(String.join(
            "|",
            // A sample URL in a help text.
            "postgres://app@|sqlite:shop\\.db",
            "a sample SQLite shop",
            // Among the names of applications' settings that hold a password.
            "\\|redis\\|proxy",
            // MySQL's own list of its sql_mode values, two of which are named after other engines.
            "(?s)ALLOW_INVALID_DATES .*",
            // The value of an option in a pasted URL, which is read alike on every engine.
            "org\\.postgresql\\.ssl\\.\\w+Factory"));

    EngineNames() {
        super("name no engine outside its own packages");
    }

    @Override
    public void check(JavaClass type, ConditionEvents events) {
        List<String> packages = List.of(type.getPackageName().split("\\."));
        for (String constant : constantsOf(type)) {
            // Parts isMysqlFamily and ON_MYSQL into words, and keeps storedIs from spelling "redis".
            String text = HARMLESS.matcher(constant).replaceAll("").replaceAll("(?<=[a-z0-9])(?=[A-Z])|_", " ");
            NAMES.forEach((home, names) -> {
                if (!packages.contains(home) && names.matcher(text).find()) {
                    events.add(SimpleConditionEvent.violated(type, type.getName() + " holds " + constant));
                }
            });
        }
    }

    private static List<String> constantsOf(JavaClass type) {
        try (InputStream in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
            List<String> constants = new ArrayList<>();
            for (PoolEntry entry : ClassFile.of().parse(in.readAllBytes()).constantPool()) {
                if (entry instanceof Utf8Entry text) {
                    constants.add(text.stringValue());
                }
            }
            return constants;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Pattern words(String alternatives) {
        return Pattern.compile("(?i)\\b(?:" + alternatives + ")\\b");
    }
}
