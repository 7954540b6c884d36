// Tells the platform that it may close the registration's frame.
(window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
