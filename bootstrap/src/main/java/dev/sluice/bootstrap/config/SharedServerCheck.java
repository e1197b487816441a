package dev.sluice.bootstrap.config;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.WritePolicy;
import java.util.ArrayList;
import java.util.List;

/** The settings that suit one person's machine, and that a shared server refuses. */
public final class SharedServerCheck {
    private SharedServerCheck() {}

    /** Throws a {@link ConfigException} with every one of them. */
    public static void require(Config config) {
        List<String> mistakes = new ArrayList<>();
        for (Config.Entry entry : config.connections()) {
            ConnectionSpec connection = entry.spec();
            String place = "[connections." + connection.name() + "]: ";
            if (connection.writes().allowScripts()) {
                mistakes.add(place + "allow_scripts cannot be on over HTTP, because a script could act under another"
                        + " person's name. Remove it.");
            }
            if (connection.writes().approval() == WritePolicy.Approval.CLIENT) {
                mistakes.add(
                        place + "approval = \"client\" cannot be used over HTTP, where approval is given only in the"
                                + " console. Remove it.");
            }
        }
        if (!mistakes.isEmpty()) {
            throw new ConfigException(mistakes);
        }
    }
}
