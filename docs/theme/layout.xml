<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title="Overview"/>
    <tab type="modules" visible="yes" title="Specification and C interface"
         intro="The operators, the rules that they share, and the library."/>
    <tab type="pages" visible="yes" title="Results and manual" intro=""/>
    <tab type="classlist" visible="yes" title="Structs" intro="The structs of the C interface."/>
    <tab type="filelist" visible="yes" title="Headers" intro="The headers of the C interface."/>
  </navindex>
  <!-- A group's text is the specification, so it comes before the declarations. -->
  <group>
    <detaileddescription title="Description"/>
    <memberdecl>
      <nestedgroups visible="yes" title="Contents"/>
      <classes visible="yes" title="Structs"/>
      <defines title=""/>
      <typedefs title=""/>
      <enums title=""/>
      <functions title=""/>
      <variables title=""/>
    </memberdecl>
    <memberdef>
      <defines title=""/>
      <typedefs title=""/>
      <enums title=""/>
      <functions title=""/>
      <variables title=""/>
    </memberdef>
  </group>
</doxygenlayout>
