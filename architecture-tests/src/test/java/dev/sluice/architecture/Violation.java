package dev.sluice.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A class that breaks one rule on purpose. It is compiled by the test, into whichever package it offends. */
record Violation(Rules rule, String packageName, String simpleName, String body) {
    static List<Violation> all() throws IOException {
        List<Violation> all = new ArrayList<>();
        Rules rule = null;
        for (String line : Files.readAllLines(Path.of("src/test/resources/violations.txt"))) {
            if (line.startsWith("[")) {
                rule = Rules.valueOf(line.substring(1, line.length() - 1));
            } else if (!line.isBlank() && !line.startsWith("#")) {
                String[] parts = line.split(" +", 2);
                all.add(new Violation(rule, "dev.sluice." + parts[0], "Violation%03d".formatted(all.size()), parts[1]));
            }
        }
        return all;
    }

    static void compile(List<Violation> violations, Path folder) {
        StringWriter errors = new StringWriter();
        List<String> options = List.of("-proc:none", "-d", folder.toString());
        List<JavaFileObject> sources =
                violations.stream().map(Violation::source).toList();
        boolean compiled = ToolProvider.getSystemJavaCompiler()
                .getTask(errors, null, null, options, null, sources)
                .call();
        assertThat(compiled).as(errors::toString).isTrue();
    }

    private JavaFileObject source() {
        return SimpleJavaFileObject.forSource(
                URI.create("string:///" + simpleName + ".java"), """
                package %s;
                import dev.sluice.application.pipeline.*;
                import dev.sluice.domain.secret.*;
                public class %s { %s }
                """.formatted(packageName, simpleName, body));
    }
}
