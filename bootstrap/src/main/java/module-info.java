/** The command line, the configuration, and the wiring of everything else. */
@SuppressWarnings("requires-automatic")
module dev.sluice.bootstrap {
    requires dev.sluice.adapter.common;
    requires dev.sluice.adapter.document;
    requires dev.sluice.adapter.mcp;
    requires dev.sluice.adapter.redis;
    requires dev.sluice.adapter.sql;
    requires dev.sluice.adapter.state;
    requires dev.sluice.adapter.web;
    requires info.picocli;
    requires java.net.http;
    requires org.tomlj;

    uses dev.sluice.application.spi.EnginePlugin;

    opens dev.sluice.bootstrap.command to
            info.picocli;
}
