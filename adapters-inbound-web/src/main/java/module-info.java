/** The console: pages on which people approve writes and read the history. */
module dev.sluice.adapter.web {
    requires transitive dev.sluice.adapter.common;
    requires transitive org.eclipse.jetty.server;
    requires com.samskivert.jmustache;
    requires java.net.http;

    exports dev.sluice.adapter.web;
    exports dev.sluice.adapter.web.signin;

    opens dev.sluice.adapter.web.page to
            com.samskivert.jmustache;
}
